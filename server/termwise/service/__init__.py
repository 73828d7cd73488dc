"""The one boundary. Doors use `service.Service` and the values in `requests`."""
