"""The set-up phase, which installs what guards need so that they can run with no network."""
