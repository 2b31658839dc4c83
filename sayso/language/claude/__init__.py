"""Claude as a second reader. It proposes; the person's own words decide what is written."""
