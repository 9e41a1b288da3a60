"""A new gallery from a visitor's files: reading them into a draft, and the review of that draft."""
