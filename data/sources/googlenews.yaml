# Google's word2vec vectors (Mikolov et al. 2013): 3,000,000 words of 300 numbers.
url: https://github.com/piskvorky/gensim-data/releases/download/word2vec-google-news-300/word2vec-google-news-300.gz
size: 1743563840
md5: a5e5354d40acb95f9ec66d5977d140ef
