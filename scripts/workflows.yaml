# `knnpraat check scripts/workflows.yaml` reruns these. Paths are relative to this file.
workflows:
  - name: iris quick start
    script: iris.praat
    output: expected/iris.out
    variables: {size: 150, plain: 96}

  - name: held-out speakers
    script: held-out-speakers.praat
    args: [1, Flat]
    output: expected/held-out-speakers.out
    variables: {estimate: {min: 85}, size: 760}

  - name: held-out speakers, as Praat 6.1.09 counted
    script: held-out-speakers.praat
    args: [1, Flat]
    emulate-praat: true
    output: expected/held-out-speakers.praat-6.1.09.out

  - name: pruning
    script: pruning.praat
    seed: 1
    output: expected/pruning.out

  - name: clustering with MDS
    script: clustering.praat
    seed: 1
    output: expected/clustering.out
    tolerance: 0.002

  - name: vowels on the command line
    commands:
      - import ../data/vowels-train.csv --name train --label Vowel --features F0..F3 --group Speaker
      - import ../data/vowels-test.csv --name test --label Vowel --features F0..F3
      - to-knn-classifier train --name vowels --scale zscore --ordering sequential
      - get-accuracy-estimate vowels -k 5 --method leave-one-group-out
      - evaluate vowels test -k 5
    output: expected/vowels.out
    tolerance: 1e-9

  - name: from sounds to labelled TextGrids
    script: label-sounds.praat
    output: expected/label-sounds.out
