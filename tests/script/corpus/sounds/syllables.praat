# Counts the voiced peaks in the intensity, with the shorter calls of older Praats.
include parts/recordings.proc
Read from file... recordings/speaker 1.wav
soundid = selected ("Sound")
To Intensity... 50 0
intid = selected ("Intensity")
max99 = Get quantile... 0 0 0.99
threshold = max99 - 25
To TextGrid (silences)... -25 0.1 0.1 silent sounding
gridid = selected ("TextGrid")
Extract tier... 1
Down to TableOfReal... sounding
stretches = Get number of rows
select 'intid'
Down to Matrix
To Sound (slice)... 1
curve = selected ("Sound")
To PointProcess (extrema)... Left yes no Sinc70
peaks = Get number of points
for i from 1 to peaks
    t'i' = Get time from index... 'i'
endfor
select 'soundid'
To Pitch (ac)... 0.02 30 4 no 0.03 0.25 0.01 0.35 0.25 450
pitchid = selected ("Pitch")
count = 0
for i from 1 to peaks
    select 'curve'
    value = Get value at time... t'i' Cubic
    select 'pitchid'
    time = t'i'
    f0 = Get value at time... 'time' Hertz Linear
    if value > threshold and f0 <> undefined
        count += 1
        select 'gridid'
        if count = 1
            Insert point tier... 1 syllables
        endif
        Insert point... 1 time 'count'
        printline 'count' at 'time:2'
    endif
endfor
printline 'count' syllables in 'stretches' stretches
Create Sound from formula... ramp mono 0 1 10 x
sample = Get value at index... 3
printline 'sample'
