"""The file formats that `rankline feed` reads."""
