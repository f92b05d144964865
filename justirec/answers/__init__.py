"""What shoppers are shown: answers one slate at a time or in bulk, and drafts."""
