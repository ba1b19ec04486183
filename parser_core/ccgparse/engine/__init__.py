"""Runs the pipeline in other processes, and shares them fairly. Its words:

front end  The process that holds the `Engine`, and queues work.
caller     A request, a stream or a library call: whatever gets one share of the workers' time.
piece      Neighbouring sentences of one caller. Pieces are what waits in the queue.
slice      The pieces, of any callers, that a worker parses in one go.
task       One message to a worker, such as "parse this slice", which gets one answer.
order      A batch that a worker has sent to the tagger process, and whose scores it will collect.
side lane  A worker's second thread, which parses small pieces while one sentence holds the first.
"""
