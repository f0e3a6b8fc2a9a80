"""What both networks need of torch."""
