"""Read runs that SlopCodeBench's harness made."""
