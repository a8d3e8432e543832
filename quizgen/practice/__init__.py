"""Practice on fresh problems: at the terminal, in one offline page, or in a SCORM package."""
