"""Tables, software output and other people's arguments."""
