name: gdcore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipykernel>=6.17.1
  - ipython>=7.34
  - ipywidgets>=7.7.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.10
  - numba>=0.61
  - numpy>=2.1
  - pandas>=2.2.3
  - pillow>=11.1
  - scikit-learn>=1.6
  - scipy>=1.14.1
  - seaborn>=0.13.2
  - sympy>=1.13.1
  - tqdm>=4.67
  - hypothesis>=6.120
  - nbval>=0.11
  - pytest>=8.3
  - pytest-xdist>=3.6
  - pip
  - pip:
      - playwright>=1.49
      - --editable .
