import operations
