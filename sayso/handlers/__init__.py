"""One pure module per verb: state and a command in, rows and events out."""
