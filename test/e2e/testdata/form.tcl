# A Tk window, which has no accessibility tree. It prints what really happens to it.
wm title . "Order form"
fconfigure stdout -buffering line
option add *font {{DejaVu Sans} 11}
set name "your name here"
set status "Waiting for an order"
label .status -textvariable status -width 32
entry .name -textvariable name
button .send -text "Save order" -command {puts "sent $name"; after 700 {set status "Thank you"}}
button .delete -text "Delete account" -width 20 -command {puts deleted}
frame .row
label .row.caption -text "Town:" -width 12 -anchor w
entry .row.town -textvariable town
pack .row.caption .row.town -side left
trace add variable town write {apply {args {puts "town $::town"}}}
pack .status .name .row .send .delete -padx 20 -pady 12
