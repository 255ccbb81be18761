include parts/recordings.proc
execute parts/measure.script ../recordings/ .wav "my results.txt" phone 0.01 5 5500_(=female) Hertz yes
results$ < parts/my results.txt
echo 'results$'
