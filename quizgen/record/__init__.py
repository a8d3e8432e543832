"""What is stored with a set, and writing it safely."""
