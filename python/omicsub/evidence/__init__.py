"""Whether subtypes matter, and what defines them. Any labels will do, and nothing here imports torch."""
