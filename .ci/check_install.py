"""Use an installed automlclust as a user would. Run it in an empty folder outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

import automlclust

assert Path(automlclust.__file__).is_relative_to(sys.prefix), automlclust.__file__

wines, cultivars = load_wine(return_X_y=True, as_frame=True)
model = automlclust.AutoClusterer().fit(wines)
assert adjusted_rand_score(cultivars, model.labels_) > 0.7
model.report("wines.html")
assert "proline" in Path("wines.html").read_text(encoding="utf-8")

two_triangles = [[int(i != j and i // 3 == j // 3) for j in range(6)] for i in range(6)]
assert automlclust.GraphClusterer().fit(two_triangles).n_clusters_ == 2

command = Path(sys.executable).with_name("automlclust")
wines.to_csv("wines.csv", index=False)
for arguments in (
    "wines.csv -o labelled.xlsx --report command.html --save wines.model",
    "predict wines.model labelled.xlsx -o labelled.csv",
):
    subprocess.run([command, *arguments.split()], check=True, stdout=subprocess.DEVNULL)
labelled = pd.read_csv("labelled.csv")
assert adjusted_rand_score(cultivars, labelled["cluster"]) > 0.7
assert labelled["cluster_2"].equals(labelled["cluster"])
assert "proline" in Path("command.html").read_text(encoding="utf-8")
print(f"automlclust works as installed, on Python {sys.version.split()[0]}.")
