createDirectory: "made"
createFolder: "made"
writeFileLine: "made/a.txt", 12, " é"
appendFile: "made/a.txt", "x", 1
appendFileLine: "made/a.txt"
appendInfo: readFile$ ("made/a.txt"), readFile ("made/a.txt"), fileReadable ("made/a.txt")
writeFile: defaultDirectory$ + "/made/a.txt", "anew"
appendInfoLine: readFile$ ("made/a.txt"), size (readLinesFromFile$# ("made/a.txt"))
deleteFile: "made/a.txt"
deleteFile: "made/a.txt"
appendInfoLine: fileReadable ("made/a.txt")
deleteFile: "made"
