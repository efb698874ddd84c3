"""One package for each warehouse in use. Each exports `ADAPTER`, a subclass of `Warehouse`."""
