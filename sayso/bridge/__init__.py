"""HTTP, websockets and the chat page."""
