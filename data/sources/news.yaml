# News Aggregator, by Fabio Gasparetti, UCI Machine Learning Repository, CC BY 4.0. About 29 MB.
# No checksum is published, so the zip's own CRC and its columns are checked instead.
url: https://archive.ics.uci.edu/static/public/359/news+aggregator.zip
