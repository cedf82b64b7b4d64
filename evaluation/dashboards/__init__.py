"""What the pages about quality show, worked out from stored runs and turns."""
