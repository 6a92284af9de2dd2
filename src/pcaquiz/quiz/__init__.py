"""What a quiz is made from and stored as: exercises, rosters and the key."""
