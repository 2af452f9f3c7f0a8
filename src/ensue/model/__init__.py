"""The files that describe a domain, a site and a robot."""
