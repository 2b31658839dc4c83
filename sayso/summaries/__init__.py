"""What is true now, in a bounded space: an assistant's context, and the handover."""
