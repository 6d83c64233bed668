"""The default builder: shares of users, the names of tags, and the forests that they give."""
