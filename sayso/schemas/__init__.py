"""What travels on the streams and rests in the record: frozen models, no I/O."""
