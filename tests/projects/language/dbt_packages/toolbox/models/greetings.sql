select '{{ var("greeting") }}' as greeting, '{{ var("farewell") }}' as farewell, {{ shadowed() }} as shadowed
