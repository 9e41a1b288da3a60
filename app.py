"""The dashboard's entry point."""
