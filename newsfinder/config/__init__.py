"""newscrawler.cfg and input_data.hjson, read once into typed values."""
