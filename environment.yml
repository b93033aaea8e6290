# For conda and Binder. The packages come from the same pins as `python run.py lab` uses.
name: evallab
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - -r requirements/lab.txt
      - -e .
