"""Speed, memory and accuracy beside the peers."""
