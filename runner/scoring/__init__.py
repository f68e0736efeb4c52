"""Every figure and verdict, computed from what is stored. Nothing here knows how it is shown."""
