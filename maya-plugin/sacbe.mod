+ sacbe 0.1.0 ./sacbe
