"""Request and reply types that several routes of `/api/v3` share."""
