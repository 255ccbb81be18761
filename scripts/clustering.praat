# Do the irises fall into their species without being told them?
# It finds three clusters, and then maps the four measurements onto a plane.

Create iris example: 0, 0
patterns = selected ("PatternList")
species = selected ("Categories")

selectObject: patterns
clusters = To Categories (cluster): 3, 1e-7, 1000
selectObject: species, clusters
confusion = To Confusion
writeInfoLine: "The most flowers of a species in one cluster:"
for row to object [confusion].nrow
    most = 0
    for column to object [confusion].ncol
        most = max (most, object [confusion, row, column])
    endfor
    appendInfoLine: "species ", object [confusion].row$ [row], tab$, most, " of 50"
endfor

selectObject: patterns
To Dissimilarity
map = To Configuration: 2, "Ratio", 1e-7, 300

# A map may come out turned or mirrored, so report its distances, not its coordinates.
appendInfoLine: "Distances on the map between the species' centres:"
@distance: 1, 2
@distance: 1, 3
@distance: 2, 3

# The flowers are in the order of their species, 50 of each.
procedure distance: .one, .other
    .squares = 0
    for .axis to 2
        .from = sumOver (.i to 50, object [map, 50 * (.one - 1) + .i, .axis]) / 50
        .to = sumOver (.i to 50, object [map, 50 * (.other - 1) + .i, .axis]) / 50
        .squares += (.to - .from) ^ 2
    endfor
    appendInfoLine: .one, " to ", .other, tab$, fixed$ (sqrt (.squares), 3)
endproc
