"""What admins do about players and their scores: review, retract, ban and erase."""
