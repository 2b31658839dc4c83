"""The stated limits. Light to import, so that clients can share them."""

TEXT_CHARS = 20_000
BODY_BYTES = 256 * 1024
"""An HTTP body or a websocket frame: room for the longest text, every character escaped."""
FRAME_BYTES = 4 * 1024 * 1024
"""A larger frame is not even read: it closes its socket."""
ID_CHARS = 200
NAME_CHARS = 100
SOURCE_CHARS = 500
TOPIC_CHARS = 100

IMPORT_NOTES = 500
IMPORT_BYTES = 200 * 1024
"""One import turn: its notes, and the UTF-8 size of their JSON array."""

UPLOAD_BYTES = 20 * 1024 * 1024
"""A file that is sent to the server to be read, and the notes that come out of it."""

PAGE_BYTES = 1024 * 1024
"""A page of a route ends with the entry that takes it past this."""
TRAY_BYTES = 256 * 1024
OPEN_TURNS = 2_000
"""An actor with this many turns unanswered is made to wait."""
REQUEST_SECONDS = 10
"""For a request's headers to arrive, and for each piece of its body."""

COMMANDS_PER_TURN = 20
TRAY_SHOWN = 100
NUMBERS_LISTED = 20
ITEMS_PER_STEP = 2_000
"""The most that one command can name, so that no transaction is long."""
BRIEF_NOTES = 5_000
RECALLED = 5
LARGEST_NUMBER = 2**31 - 1
