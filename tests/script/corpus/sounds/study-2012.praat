include parts/recordings.proc
list = do ("Create Strings as file list...", "list", "recordings/*.wav")
table = Create Table with column names... results 0 file label duration f0 cog
select list
files = do ("Get number of strings")
for file to files
    select list
    file$ = do$ ("Get string...", file)
    sound = do ("Read from file...", "recordings/" + file$)
    grid = do ("Read from file...", "recordings/" + replace_regex$ (file$, "\.wav$", ".TextGrid", 1))
    plus sound
    Extract non-empty intervals... 1 no
    n = numberOfSelected ("Sound")
    for i to n
        part [i] = selected ("Sound", i)
    endfor
    for i to n
        call measure part[i]
        select table
        Append row
        row = Get number of rows
        Set string value... row file 'file$'
        do ("Set string value...", row, "label", measure.name$)
        Set numeric value... row duration 'measure.duration:3'
        do ("Set numeric value...", row, "f0", round (measure.f0))
        Set numeric value... row cog round (measure.cog / 10) * 10
    endfor
    removeObject (sound, grid)
endfor
select table
Sort rows... label file
Save as comma-separated file... results.csv
writeInfo (readFile$ ("results.csv"))
Collapse rows... label "" "f0 cog" "" ""
List... no

procedure measure .sound
    select .sound
    .name$ = selected$ ("Sound")
    .duration = Get total duration
    .pitch = noprogress To Pitch (ac)... 0 75 15 no 0.03 0.45 0.01 0.35 0.14 600
    .f0 = Get quantile... 0 0 0.5 Hertz
    select .sound
    To Spectrum... yes
    .cog = Get centre of gravity... 2
    plus .pitch
    plus .sound
    Remove
endproc
