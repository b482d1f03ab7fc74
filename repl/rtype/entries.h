// ENTRIES repeats ENTRY entryCount times.
#define X4(e) e; e; e; e
#define ENTRIES X4(X4(X4(X4(X4(X4(X4(ENTRY)))))))
