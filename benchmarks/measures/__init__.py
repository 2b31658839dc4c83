"""Each measure takes the rig and the plan, and yields its samples as it makes them."""
