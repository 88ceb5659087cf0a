return function(name)
    return name:lower()
end
