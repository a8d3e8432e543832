"""The class server: each student answers their own sheet at a private link."""
