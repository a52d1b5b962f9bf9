"""The leaderboard as people read it: terminal, JSON, CSV and a static page."""
