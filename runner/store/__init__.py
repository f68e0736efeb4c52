"""What is stored: folders, manifests, ledgers, and the records and configuration in them."""
