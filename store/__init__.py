"""Everything known about releases and about the site. The only package with SQL."""
