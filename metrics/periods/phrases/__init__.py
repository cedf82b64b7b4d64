"""What phrases that name days mean, whatever their language. The grammar builds these values."""
