"""Find the topics among text embeddings, save the model, and label new texts."""

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import automlclust

# Invented support tickets: words of one topic, among words that any ticket may hold.
TOPICS = [
    "invoice refund charged twice payment card receipt price billing overdue tax discount",
    "password login locked account reset code email username verify access expired token",
    "parcel delivery late courier tracking address shipped lost warehouse arrive box driver",
    "app crash screen update freezes install slow error version phone battery restart",
]
COMMON = "hello please help my the is not today again thanks why still urgent since you can"
rng = np.random.default_rng(0)
truth = rng.integers(len(TOPICS), size=800)
texts = [
    " ".join(
        rng.permutation([*rng.choice(TOPICS[topic].split(), 5), *rng.choice(COMMON.split(), 5)])
    )
    for topic in truth
]

# This embedder needs no download. A sentence model's output is used in just the same way.
embedder = make_pipeline(TfidfVectorizer(), TruncatedSVD(48, random_state=0), Normalizer())
model = automlclust.AutoClusterer().fit(embedder.fit_transform(texts))
labels = model.labels_

# An embedding's columns mean nothing, so read each cluster's most typical text.
for cluster in model.describe().clusters:
    print(f"{cluster.name}, {cluster.size} texts: {texts[cluster.typical.index[0]]}")

model.save("topics.model")
new_texts = [
    "I was charged twice and want a refund",
    "My account is locked and the password reset fails",
    "The courier lost my parcel",
    "The app freezes since the update",
]
new_labels = automlclust.load("topics.model").predict(embedder.transform(new_texts))
print()
for text, label in zip(new_texts, new_labels, strict=True):
    print(f"{text} -> cluster {label}")
