include parts/recordings.proc
if praatVersion < 6113
    exitScript: "Please upgrade Praat."
endif
files$# = fileNames$# ("recordings/*.wav")
table = Create Table with column names: "results", 0, {"file", "label", "f0", "f1", "jitter"}
for file to size (files$#)
    sound = Read from file: "recordings/" + files$# [file]
    grid = nocheck Read from file: "recordings/" + files$# [file] - ".wav" + ".TextGrid"
    for interval to object [grid].xmax * 5
        selectObject: grid
        label$ = Get label of interval: 1, interval
        if index_regex (label$, "^[iɛa]")
            start = Get start time of interval: 1, interval
            end = Get end time of interval: 1, interval
            @measure: sound, between_count# (start, end, 3)
            selectObject: table
            Append row
            Set string value: object [table].nrow, "file", files$# [file]
            Set string value: object [table].nrow, "label", label$
            for column to 3
                Set string value: object [table].nrow, object [table].col$ [column + 2],
                ... fixed$ (measure.results# [column], column div 3 * 2)
            endfor
        endif
    endfor
    removeObject: sound, grid
endfor
selectObject: table
Save as tab-separated file: "results.tsv"
lines$# = readLinesFromFile$# ("results.tsv")
for line to size (lines$#)
    appendInfoLine: line, ": ", splitBy$# (lines$# [line], tab$)
endfor
high# = List row numbers where: ~ self ["f0"] > 150
appendInfoLine: "High voices in rows ", high#

procedure measure: .sound, .times#
    selectObject: .sound
    .pitch = noprogress To Pitch: 0, 75, 600
    .f0# = List values at times: .times#, "Hertz", "linear"
    selectObject: .sound
    .formant = noprogress To Formant (burg): 0, 5, 5000, 0.025, 50
    .f1 = Get value at time: 1, .times# [2], "hertz", "linear"
    selectObject: .sound, .pitch
    .pulses = To PointProcess (cc)
    plusObject: .sound, .pitch
    .report$ = Voice report: .times# [1], .times# [3], 75, 600, 1.3, 1.6, 0.03, 0.45
    .results# = {mean (.f0#), .f1, 100 * extractNumber (.report$, "Jitter (local): ")}
    removeObject: .pitch, .formant, .pulses
endproc
